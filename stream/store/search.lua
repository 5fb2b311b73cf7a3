-- Find flagged comments, newest first, without reading the records of those that are passed over.
-- The listing is text, in blocks that are named for their first cursor, with a line for each comment:
-- its flags' words, its community, its best score as a percentage, and its event's cursor.
-- Returns the cursor before which to go on ('' at the end), then the events. It stops early once it has done its share.
-- ARGV: before ('' for now), count, words, least percentage; then the communities, if not all.
local MOST_BYTES, MOST_LINES = 16000000, 10000
local count, words, least = tonumber(ARGV[4]), ARGV[5], tonumber(ARGV[6])
local before_ms, before_sequence = string.match(ARGV[3], '(%d+)-(%d+)')
before_ms, before_sequence = tonumber(before_ms or '1e18'), tonumber(before_sequence or '0')
local wanted, names = {}, {}
for i = 7, #ARGV do
  wanted[ARGV[i]] = true
  names[#names + 1] = '\t' .. ARGV[i] .. '\t'
end
local needles = words ~= '' and {words} or (#names > 0 and #names <= 4) and names or {'\t'}
local bytes, lines, events = 0, 0, {}

local function is_early(cursor)
  local ms, sequence = string.match(cursor, '(%d+)-(%d+)')
  return tonumber(ms) < before_ms or (tonumber(ms) == before_ms and tonumber(sequence) < before_sequence)
end

local function matches(text)
  local found = {}
  if words ~= '' and #names == 1 and not string.find(text, names[1], 1, true) then return found end
  for _, needle in ipairs(needles) do
    local at = string.find(text, needle, 1, true)
    while at do
      local _, last, community, percent, cursor = string.find(text, '\t([^\t\n]*)\t(%d+)\t([%d-]+)\n', at)
      if not last then break end
      lines = lines + 1
      if (#names == 0 or wanted[community]) and tonumber(percent) >= least then found[#found + 1] = {last, cursor} end
      at = string.find(text, needle, last + 1, true)
    end
  end
  if #needles > 1 then table.sort(found, function(a, b) return a[1] < b[1] end) end
  return found
end

local blocks = redis.call('LRANGE', prefix .. 'listing', '0', '-1')
for number = #blocks, 1, -1 do
  if is_early(blocks[number]) then
    local text = redis.call('GET', prefix .. 'listing:' .. blocks[number]) or ''
    local found = matches(text)
    for i = #found, 1, -1 do
      local cursor = found[i][2]
      -- Two names can match one line, if one of them is a number.
      if is_early(cursor) and (i == #found or found[i + 1][2] ~= cursor) then
        events[#events + 1] = redis.call('XRANGE', prefix .. 'events', cursor, cursor)[1]
        if #events == count then return {cursor, events} end
      end
    end
    bytes = bytes + #text
    if number > 1 and (bytes > MOST_BYTES or lines > MOST_LINES) then return {blocks[number], events} end
  end
end
return {'', events}
