"""What lessons are made of, and the marks, words and data that several of them use."""
