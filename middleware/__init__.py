"""The built-in stages. They use only what `apexe` exports, like anyone else's."""
