"""Teaching a network to evaluate a game, from that game's own self-play."""
