"""Projects: named scopes of collections and topics."""
