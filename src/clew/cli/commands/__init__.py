"""Each command's options and help. These files import little, so that `--help` is quick."""
