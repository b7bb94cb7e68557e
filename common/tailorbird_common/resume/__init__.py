"""Walking, editing and converting a Resume."""
