"""Starting, preparing and watching an installation."""
