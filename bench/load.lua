-- Drives one kind of work against one system, and checks every answer. It needs wrk's -t1.
-- Arguments: the system, the work, a file that sets users, customers and tickets, and a seed.

local statuses = { "open", "waiting", "closed" }
local following = { open = "waiting", waiting = "closed", closed = "open" }
local description = "The printer on the third floor jams on every second page, and has done so since Monday."
local format, find, match, random = string.format, string.find, string.match, math.random

local systems = {
  purlin = {
    records = "/api/workspace/entity/ticket/instances",
    greet = "/api/workspace/commands/greet",
    id = '"Id":"([^"]+)"',
    create = function(values) return '{"Values":{' .. values .. "}}" end,
    update = function(values, ticket) return '{"RowVersion":"' .. ticket.version .. '","Values":{' .. values .. "}}" end,
    page = function(self, status)
      return "POST", self.records .. "/query",
        '{"Filter":"record.status == params.s","Params":{"s":"' .. status .. '"},"Sort":["-due"],"Limit":50}'
    end,
    keyed = true,
  },
  pocketbase = {
    records = "/api/collections/tickets/records",
    greet = "/api/greet",
    id = '"id":"([^"]+)"',
    create = function(values, user) return "{" .. values .. ',"created_by":"' .. user.id .. '"}' end,
    update = function(values) return "{" .. values .. "}" end,
    page = function(self, status)
      return "GET", self.records .. "?perPage=50&skipTotal=1&sort=-due&filter=status%3D%27" .. status .. "%27"
    end,
  },
}

local system, work, byId, sent
local answered, began = 0, nil

local ffi = require("ffi")
ffi.cdef("typedef struct { long seconds, micros; } moment; int gettimeofday(moment *, void *);")
local function microseconds()
  local now = ffi.new("moment")
  ffi.C.gettimeofday(now, nil)
  return tonumber(now.seconds) * 1e6 + tonumber(now.micros)
end
wrong = 0

local function http(method, path, user, body, keyed)
  local head = method .. " " .. path .. " HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer " .. user.token
  if keyed then
    head = head .. format("\r\nIdempotency-Key: %08x-%08x-%08x-%08x", random(0x7fffffff), random(0x7fffffff), random(0x7fffffff), sent)
  end
  if not body then return head .. "\r\n\r\n" end
  return head .. "\r\nContent-Type: application/json\r\nContent-Length: " .. #body .. "\r\n\r\n" .. body
end

local function has(body, text) return find(body, text, 1, true) end

local function greet(keyed)
  return {
    request = function() return http("POST", system.greet, users[sent % #users + 1], '{"Name":"n' .. sent .. '"}', keyed) end,
    check = function(body)
      local name = match(body, '"Name":"(n%d+)"')
      return name and has(body, '"Greeting":"Hello ' .. name .. '"')
    end,
  }
end

local function createTask(members)
  return {
    request = function()
      local body = format('{"Subject":"New %d","Description":"%s","Priority":%d,%s}', sent, description, random(5), members())
      return http("POST", "/api/workspace/tasks", users[sent % #users + 1], body, true)
    end,
    check = function(body) return has(body, '"State":"Idle"') and has(body, '"Subject":"New ') end,
  }
end

-- The "tickets" are tasks here. Each takes a command once, so the last requests of a list only wait for the end.
local function command(path, state)
  return {
    listed = true,
    once = true,
    request = function()
      local task = tickets[sent]
      if not task then return "GET" end
      return http("POST", "/api/workspace/tasks/" .. task.id .. "/" .. path, users[task.user], '{"RowVersion":"' .. task.version .. '"}', true)
    end,
    check = function(body)
      local task = byId[match(body, system.id)]
      return task and has(body, '"State":"' .. state .. '"') and has(body, '"ExecutorWorkerId":"' .. users[task.user].id .. '"')
    end,
  }
end

local function add(actors, by, keyed)
  return {
    request = function()
      local path = "/api/workspace/actors/counter/" .. actors .. "-" .. random(actors) .. "/add"
      return http("POST", path, users[sent % #users + 1], '{"By":' .. by .. "}", keyed)
    end,
    check = function(body) return match(body, '"Data":[1-9]%d*,') end,
  }
end

local works = {
  addToMany = add(1000, 1, true),
  addToOne = add(1, 1, true),
  readMany = add(1000, 0, false),
  task = createTask(function() return '"Definition":"repair","Queue":"flow"' end),
  visit = createTask(function()
    return '"Definition":"visit","Queue":"other","Context":{"Entity":"customer","Id":"' .. customers[random(#customers)] .. '"},"Input":{"address":"3 Mill Lane","size":2}'
  end),
  take = command("take", "Idle"),
  start = command("start", "InProgress"),
  complete = command("complete", "Completed"),
  create = {
    request = function()
      local user = users[sent % #users + 1]
      local values = format(
        '"title":"New %d","description":"%s","status":"%s","priority":%d,"amount":%d.25,"urgent":true,"due":"2027-%02d-%02dT%02d:%02d:00Z","customer":"%s"',
        sent, description, statuses[random(3)], sent, random(999), random(12), random(28), random(23), random(59), customers[random(#customers)])
      return http("POST", system.records, user, system.create(values, user), system.keyed)
    end,
    check = function(body)
      local n = match(body, '"title":"New (%d+)"')
      return n and has(body, '"priority":' .. n .. ",") and match(body, system.id)
    end,
  },
  update = {
    listed = true,
    request = function() -- The tickets are shuffled, and taken in turn so that no two requests share one.
      local ticket = tickets[sent % #tickets + 1]
      ticket.priority = random(1000000)
      local body = system.update(format('"priority":%d,"amount":%d.75', ticket.priority, random(999)), ticket)
      return http("PATCH", system.records .. "/" .. ticket.id, users[ticket.user], body, system.keyed)
    end,
    check = function(body)
      local ticket = byId[match(body, system.id)]
      if not ticket then return false end
      ticket.version = match(body, '"RowVersion":"(%d+)"')
      return has(body, '"priority":' .. ticket.priority .. ",")
    end,
  },
  move = { -- The "tickets" are items here, and their titles are their statuses.
    listed = true,
    request = function()
      local item = tickets[sent % #tickets + 1]
      item.title = following[item.title]
      local body = '{"RowVersion":"' .. item.version .. '","ToStatus":"' .. item.title .. '"}'
      return http("POST", "/api/workspace/boards/large/items/" .. item.id .. "/move", users[item.user], body, true)
    end,
    check = function(body)
      local item = byId[match(body, system.id)]
      if not item then return false end
      item.version = match(body, '"RowVersion":"(%d+)"')
      return has(body, '"Status":"' .. item.title .. '"')
    end,
  },
  get = {
    listed = true,
    request = function()
      local ticket = tickets[random(#tickets)]
      return http("GET", system.records .. "/" .. ticket.id, users[ticket.user])
    end,
    check = function(body)
      local ticket = byId[match(body, system.id)]
      return ticket and has(body, '"title":"' .. ticket.title .. '"')
    end,
  },
  page = {
    request = function()
      local method, path, body = system:page(statuses[random(3)])
      return http(method, path, users[random(#users)], body)
    end,
    check = function(body) -- Fifty records, all of one status.
      local status, count, at = match(body, '"status":"%a+"'), 0, 0
      while status and at do
        at = find(body, status, at + 1, true)
        count = count + (at and 1 or 0)
      end
      return count == 50
    end,
  },
  call = greet(false),
  keyedcall = greet(true),
}

function init(args)
  system, work, byId, sent = systems[args[1]], works[args[2]], {}, 0
  tickets = {}
  dofile(args[3])
  if work.listed then
    for line in io.lines(args[3] .. ".tickets") do
      local id, user, version, title = match(line, "(%S+) (%d+) (%S+) (.*)")
      tickets[#tickets + 1] = { id = id, user = tonumber(user), version = version, title = title }
      byId[id] = tickets[#tickets]
    end
  end
  math.randomseed(tonumber(args[4]))
end

function request()
  sent = sent + 1
  if sent == 2 then began = microseconds() end
  return work.request()
end

function response(status, _, body)
  answered = answered + 1
  if work.once and answered == #tickets - 1 then -- wrk makes one request before it starts, and never sends it.
    elapsed = microseconds() - began
    wrk.thread:stop()
  end
  if status ~= 200 or not work.check(body) then
    wrong = wrong + 1
    example = status .. " " .. string.sub(body, 1, 300)
  end
end

local only
function setup(thread) only = thread end

function done(summary, latency)
  local e = summary.errors
  print(format("RESULT %d %d %d %d %d", summary.requests, only:get("elapsed") or summary.duration, latency:percentile(50), latency:percentile(99),
    only:get("wrong") + e.connect + e.read + e.write + e.timeout))
  print(only:get("example") or "")
end
