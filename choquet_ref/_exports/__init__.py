"""The public names of the top level. To export a name, import it in one of these two files."""
