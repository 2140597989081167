"""The dialogs that edit a request, or ask about an export."""
