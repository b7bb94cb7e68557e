"""What new and edited DOCX files both need: making Word's XML, and estimating its layout."""
