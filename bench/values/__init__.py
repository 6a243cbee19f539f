"""What pieces are worth, by matches between unequal armies."""
