"""The paper's recipes, the span labels that they train on, and evaluation."""
