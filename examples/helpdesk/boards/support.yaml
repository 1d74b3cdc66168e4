Key: support
DisplayName: Support
NumberPrefix: S-
Targets: [ticket]
Admit: [{ Target: ticket }]
Statuses:
  - { Key: new, Kind: Initial }
  - { Key: working, Limit: 20 }
  - { Key: done, Kind: Terminal }
Transitions:
  - { Key: start, From: new, To: working }
  - { Key: finish, From: "*", To: done }
  - { Key: reopen, From: done, To: new, Roles: [agent] }
Constraints:
  - Code: support.unassigned
    On: Invariant
    Status: working
    Check: assigned(record.assignee)
    Message: A ticket that is being worked on needs an assignee.
  - Code: support.stillOpen
    On: Invariant
    Status: done
    Check: record.status == 'closed'
    Message: A ticket that is done on the board must be closed.
Fields:
  - { Key: resolution, Type: Text }
Access:
  - { Role: everyone, Allow: [View, ViewHistory], Inherit: record }
  - { Role: agent, Allow: [View, Create, Update, Archive, Delete, ViewHistory, Comment] }
