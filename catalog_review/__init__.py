"""Critical cataloguing for archives."""
