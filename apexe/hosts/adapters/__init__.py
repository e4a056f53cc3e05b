"""One file for each coding agent, named as `apexe install` names it. Each defines `HOST`."""
