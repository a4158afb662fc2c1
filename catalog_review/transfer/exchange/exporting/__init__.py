"""From revisions to files that a catalogue can take back."""
