"""The parser service: a file in, a Resume out."""
