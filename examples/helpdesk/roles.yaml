- Id: agent
  Name: Support agent
  Permissions: [helpdesk.close]
