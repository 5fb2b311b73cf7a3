-- Store results, announce them, count them and acknowledge their queue entries, all or nothing.
-- Returns the time in milliseconds, then an outcome for each job.
-- ARGV: prefix, retention; then entry, id, community, comment ('' to keep what is stored), flags ('' if not scored),
-- number of flags, forms (one a line), cache keys, summons, model.
local prefix, retention = ARGV[1], tonumber(ARGV[2])
local time = redis.call('TIME')
local now = tonumber(time[1]) * 1000 + math.floor(tonumber(time[2]) / 1000)
local function whole(number) return string.format('%.0f', number) end
local oldest = math.max(0, now - retention)
local replies, counts, slowest = {whole(now)}, {}, 0
local function count(name, by) counts[name] = (counts[name] or 0) + by end

for i = 3, #ARGV, 10 do
  local entry, id, community, comment, flags = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3], ARGV[i + 4]
  local number, forms, cached, summons, model = tonumber(ARGV[i + 5]), ARGV[i + 6], ARGV[i + 7], ARGV[i + 8], ARGV[i + 9]
  local key = prefix .. 'comment:' .. id
  local old = redis.call('HMGET', key, 'state', 'entry', 'about', 'flagged', 'cached')
  local function announce(kind)
    redis.call('XADD', prefix .. 'flags', 'MINID', '~', whole(oldest), '*',
      'kind', kind, 'id', id, 'about', old[3], 'entry', entry)
  end
  redis.call('XACK', prefix .. 'queue', 'score', entry)
  local first = redis.call('XDEL', prefix .. 'queue', entry) == 1
  local outcome = 'superseded'
  if old[1] == 'queued' and old[2] == entry then
    outcome = flags == '' and 'dead' or 'stored'
  elseif not old[1] and first then
    outcome = 'expired'
    count('expired', 1)
  end

  if outcome == 'dead' then
    redis.call('HSET', key, 'state', 'dead')
  elseif outcome == 'stored' then
    local received, sequence = string.match(entry, '(%d+)-(%d+)')
    received = tonumber(received)
    local changes = {'state', 'done', 'flags', flags, 'model', model, 'cached', (old[5] or '') .. ' ' .. cached}
    local function change(field, value) changes[#changes + 1] = field; changes[#changes + 1] = value end
    if comment ~= '' then change('comment', comment) end
    if number > 0 then
      change('flagged', 'now')
      announce('flagged')
      count('flagged:' .. community, 1)
      count('flags:' .. community, number)
    elseif old[4] == 'now' then
      change('flagged', 'once')
      announce('cleared')
    end
    if summons == '1' then announce('summoned') end
    redis.call('HSET', key, unpack(changes))
    redis.call('ZADD', prefix .. 'results', whole(received * 1000 + tonumber(sequence)), id)
    if forms ~= '' and not old[4] then
      local met = prefix .. 'met:' .. whole(math.floor(now / 86400000)) .. ':' .. community
      for form in string.gmatch(forms, '[^\n]+') do redis.call('ZINCRBY', met, '1', form) end
      redis.call('EXPIRE', met, '2764800')
    end
    count('comments:' .. community, 1)
    count('latency_ms', now - received)
    slowest = math.max(slowest, now - received)
  elseif old[1] == 'queued' or old[1] == 'done' or old[1] == 'dead' then
    if cached ~= '' then redis.call('HSET', key, 'cached', (old[5] or '') .. ' ' .. cached) end
  else
    -- It was deleted, or it expired, while its sentences were being cached.
    for hash in string.gmatch(cached, '%S+') do redis.call('DEL', prefix .. 'sentence:' .. hash) end
  end
  replies[#replies + 1] = outcome
end

local minute = prefix .. 'minute:' .. whole(math.floor(now / 60000))
for name, by in pairs(counts) do
  redis.call('HINCRBY', minute, name, whole(by))
  local community = string.match(name, '^comments:(.*)$')
  if community then redis.call('SADD', prefix .. 'communities', community) end
end
local peaks = redis.call('HMGET', minute, 'slowest_ms', 'backlog')
redis.call('HSET', minute, 'slowest_ms', whole(math.max(slowest, tonumber(peaks[1] or '0'))),
  'backlog', whole(math.max(redis.call('XLEN', prefix .. 'queue'), tonumber(peaks[2] or '0'))))
redis.call('EXPIRE', minute, '691200')
redis.call('ZREMRANGEBYSCORE', prefix .. 'results', '-inf', '(' .. whole(oldest * 1000))
return replies
