"""From the rows of sheets to entries. It goes by what a row says, and never marks one to learn whose it is."""
