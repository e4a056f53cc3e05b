like: pwsh
