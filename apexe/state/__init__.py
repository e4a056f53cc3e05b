"""What outlives a call: approvals and the audit trail."""
