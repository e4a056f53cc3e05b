summary: The fish shell, whose language apexe does not read.
like: pwsh
