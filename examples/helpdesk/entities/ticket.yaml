Key: ticket
DisplayName: Ticket
NumberPrefix: T-
DisplayField: title
Tags: true
Fields:
  - { Key: title, Type: String, Required: true, MaxLength: 200 }
  - { Key: description, Type: Text }
  - Key: status
    Type: Select
    Options: [{ Key: open }, { Key: waiting }, { Key: closed }]
    Default: open
  - { Key: priority, Type: Integer, Required: true, Default: 3 }
  - { Key: amount, Type: Decimal, Scale: 2, DisplayName: Billed amount, EditRoles: [agent] }
  - { Key: due, Type: Date }
  - { Key: closed_at, Type: DateTime }
  - { Key: customer, Type: Reference, Target: customer }
  - { Key: assignee, Type: Responsibility, Single: true }
Indexes:
  - Fields: [status, due]
  - Fields: [title]
Search: [title, Comments]
Rules:
  - Code: ticket.priority
    Check: 1 <= record.priority <= 5
    Field: priority
    Message: The priority runs from 1 to 5.
  - Code: ticket.visitPending
    Check: record.status != 'closed' || old.status == 'closed' || record.Tasks.Unfinished == 0
    Field: status
    Message: A ticket cannot be closed while a visit is pending.
  - Code: ticket.negative
    Check: record.amount == null || record.amount >= 0
    Field: amount
    Message: The amount cannot be negative.
Access:
  - Role: everyone
    Allow: [View, Create, Update, ViewHistory, Comment]
    Where: record.CreatedBy == user.Id
  - Role: everyone
    Allow: [View, Update, ViewHistory, Comment]
    Where: responsible(record.assignee)
  - Role: agent
    Allow: [View, Create, Update, Archive, Restore, Delete, ViewHistory, Assign, Comment, Tag]
