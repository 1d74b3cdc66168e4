- Key: visit
  DisplayName: Visit on site
  NumberPrefix: V-
  Mode: Queue
  Context: Required
  Contexts: [ticket]
  Input: visit_order
  Instructions: Call the customer before you set out.
  Reasons:
    - { Key: absent, DisplayName: Nobody was there, For: [Postpone] }
  Outcomes:
    - { Key: fixed, DisplayName: Fixed }
    - { Key: unfixed, DisplayName: Not fixed, NeedsComment: true }
  Postponement: { Seconds: 86400, Attempts: 2 }
