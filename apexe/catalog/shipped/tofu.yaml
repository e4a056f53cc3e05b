like: terraform
