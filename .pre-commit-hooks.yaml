- id: apexe-test
  name: apexe policy test
  entry: apexe policy test
  language: python
  files: \.apx$
- id: apexe-lint
  name: apexe policy lint
  entry: apexe policy lint
  language: python
  files: \.apx$
- id: apexe-fmt
  name: apexe policy fmt
  entry: apexe policy fmt
  language: python
  files: \.apx$
