"""Reading and writing vector files, the library and downloads."""
