- Key: field
  DisplayName: Field service
  Definitions: [visit]
  Profiles: [technician]
  DispatcherRoles: [agent]
  Order: Priority
  Return: AllowedWithReason
