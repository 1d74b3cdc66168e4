Key: flow
Statuses: [{ Key: new, Kind: Initial }, { Key: doing }, { Key: done, Kind: Terminal }]
Transitions: [{ Key: start, From: new, To: doing }, { Key: finish, From: doing, To: done }]
