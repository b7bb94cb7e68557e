"""What new and edited DOCX files both need: making Word's XML, and measuring its text."""
