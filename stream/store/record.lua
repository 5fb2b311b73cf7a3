-- What every script starts with. `layout.py` describes a record and its slot. ARGV: prefix, retention, then its own.
local prefix, retention = ARGV[1], tonumber(ARGV[2])
local time = redis.call('TIME')
local now = tonumber(time[1]) * 1000 + math.floor(tonumber(time[2]) / 1000)
local function whole(number) return string.format('%.0f', number) end
local oldest, remembered = whole(math.max(0, now - retention)), whole(math.max(retention, 604800000))
local FINAL, BLOCK_BYTES, BLOCK_MS = 1e18, 64000, 60000
local RECORD = '^' .. string.rep('([^\t]*)\t', 12) .. '(.*)$'

-- At maxmemory, Redis lets a script finish once it has written, and a DEL is always allowed.
local function insist() redis.call('DEL', prefix .. 'nothing') end

local function blank(slot, community)
  return {slot = slot, community = community, version = '0', digest = '', entry = '', marks = '', attempts = '',
    twins = '', line = '', about = '', model = '', flags = '', body = ''}
end

local function parse(slot, text)
  local r = {slot = slot}
  r.state, r.community, r.version, r.digest, r.entry, r.marks, r.attempts, r.twins, r.line, r.about, r.model, r.flags,
    r.body = string.match(text or '', RECORD)
  return r.state and r
end

local function read(slot) return parse(slot, redis.call('GET', prefix .. 'c:' .. slot)) end

-- A comment that is not stored gets a record with no state, in the slot that it would take.
local function find(community, id)
  local shared = '\n' .. community .. '\n' .. id
  local texts = redis.call('MGET', prefix .. 'c:' .. id, prefix .. 'c:' .. shared)
  if string.sub(id, 1, 1) == '\n' then texts[1] = '' end
  local r = parse(shared, texts[2]) or parse(id, texts[1])
  if r and r.community == community then return r end
  return blank(texts[1] and shared or id, community)
end

-- Every community's record of an id.
local function holders(id)
  local found = {read(id) or nil}
  for _, community in ipairs(redis.call('SMEMBERS', prefix .. 'sharing:' .. id)) do
    found[#found + 1] = read('\n' .. community .. '\n' .. id) or nil
  end
  return found
end

-- With no `life`, it expires when it would have.
local function save(r, life)
  local key, text = prefix .. 'c:' .. r.slot, table.concat({r.state, r.community, r.version, r.digest, r.entry, r.marks,
    r.attempts, r.twins, r.line, r.about, r.model, r.flags, r.body}, '\t')
  if not life then return redis.call('SET', key, text, 'KEEPTTL') end
  redis.call('SET', key, text, 'PX', life)
  local id = string.match(r.slot, '^\n[^\n]*\n(.*)$')
  if id then
    redis.call('SADD', prefix .. 'sharing:' .. id, r.community)
    redis.call('PEXPIRE', prefix .. 'sharing:' .. id, remembered)
  end
end

local function has(r, mark) return string.find(r.marks, mark, 1, true) ~= nil end
local function mark(r, letter, on) r.marks = string.gsub(r.marks, letter, '') .. (on and letter or '') end

local function enqueue(r)
  r.state, r.attempts, r.entry = 'q', '', redis.call('XADD', prefix .. 'jobs', '*', 'id', r.slot)
  -- It fails only if the queue was lost and the clock went back, which must not stop the scoring.
  redis.pcall('XADD', prefix .. 'received', 'MINID', '~', oldest, r.entry, 'id', r.slot)
end

local function announce(r, kind)
  local about = '["' .. string.gsub(r.community, '[\\"]', '\\%0') .. '",' .. r.about .. ']'
  return redis.call('XADD', prefix .. 'events', 'MINID', '~', oldest, '*',
    'kind', kind, 'id', r.slot, 'about', about, 'entry', r.entry)
end

-- Add a flagged comment to the listing that `search.lua` reads.
local function list(r, cursor, words, percent)
  local blocks = prefix .. 'listing'
  local block = redis.call('LINDEX', blocks, '-1')
  local size = block and redis.call('STRLEN', blocks .. ':' .. block) or 0
  if size == 0 or size > BLOCK_BYTES or string.match(cursor, '%d+') - string.match(block, '%d+') > BLOCK_MS then
    -- Writing it again gives back the room that APPEND keeps spare.
    if size > 0 then redis.call('SET', blocks .. ':' .. block, redis.call('GET', blocks .. ':' .. block), 'KEEPTTL') end
    block, size = cursor, 0
    local first = redis.call('LINDEX', blocks, '0')
    while first and redis.call('EXISTS', blocks .. ':' .. first) == 0 do
      redis.call('LPOP', blocks)
      first = redis.call('LINDEX', blocks, '0')
    end
    redis.call('RPUSH', blocks, block)
  end
  local key, line = blocks .. ':' .. block, words .. '\t' .. r.community .. '\t' .. percent .. '\t' .. cursor .. '\n'
  redis.call('APPEND', key, line)
  local life = math.max(1, redis.call('PTTL', prefix .. 'c:' .. r.slot))
  if life > redis.call('PTTL', key) then redis.call('PEXPIRE', key, whole(life)) end
  r.line = block .. ' ' .. whole(size) .. ' ' .. whole(#line)
end

local function unlist(r)
  local block, at, length = string.match(r.line, '(%S+) (%d+) (%d+)')
  if block and redis.call('EXISTS', prefix .. 'listing:' .. block) == 1 then
    redis.call('SETRANGE', prefix .. 'listing:' .. block, at, string.rep('\n', tonumber(length)))
  end
  r.line = ''
end

-- File a comment, or with no community a dead letter, under a source's key.
local function file_under(key, offset, community, id)
  key = prefix .. 'keyed:' .. key
  for _, member in ipairs(redis.call('ZRANGE', key, '0', '1')) do
    local place, name = string.match(member, '^([^\n]*)\n(.*)$')
    local kept = place ~= '' and find(place, name).state or redis.call('ZSCORE', prefix .. 'letters', name)
    if not kept then redis.call('ZREM', key, member) end
  end
  redis.call('ZADD', key, offset, community .. '\n' .. id)
  redis.call('PEXPIRE', key, ARGV[2])
end

-- `opening` is the backlog before this script changed it, and so that of any idle minutes before.
local function note_backlog(opening, peak)
  local minute = prefix .. 'minute:' .. whole(math.floor(now / 60000))
  redis.call('HSETNX', minute, 'opening', whole(opening))
  redis.call('HSET', minute, 'backlog', whole(math.max(peak, tonumber(redis.call('HGET', minute, 'backlog') or '0'))))
  redis.call('EXPIRE', minute, '691200')
  return minute
end
