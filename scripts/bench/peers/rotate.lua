-- wrk script: post each line of a file in turn, and print the outcome as JSON.
-- Arguments: the file, and how many lines to skip at first.
local ffi = require("ffi")
ffi.cdef([[
  typedef struct { long seconds; long nanoseconds; } moment;
  int clock_gettime(int clock, moment *time);
]])
local MONOTONIC = 1
local moment = ffi.new("moment")

local function now()
  ffi.C.clock_gettime(MONOTONIC, moment)
  return tonumber(moment.seconds) + tonumber(moment.nanoseconds) / 1e9
end

local requests, position, started, worker = {}, 0, nil, nil
answered, refused, elapsed = 0, 0, 0

function setup(thread)
  worker = thread
end

function init(arguments)
  for body in io.lines(arguments[1]) do
    table.insert(requests, wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, body))
  end
  position = tonumber(arguments[2])
end

function request()
  started = started or now()
  position = position % #requests + 1
  return requests[position]
end

-- The clock stops at the last answer, so a slow server is not charged for unfinished work.
function response(status)
  if status == 200 then answered = answered + 1 else refused = refused + 1 end
  elapsed = now() - started
end

function done(summary, latency)
  local errors = summary.errors
  local failed = worker:get("refused") + errors.connect + errors.read + errors.write + errors.timeout
  print(string.format('{"answered": %d, "failed": %d, "seconds": %f, "median_ms": %f}',
    worker:get("answered"), failed, worker:get("elapsed"), latency:percentile(50) / 1000))
end
