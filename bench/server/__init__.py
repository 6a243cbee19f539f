"""The board in the browser: a local server for playing and analysing."""
