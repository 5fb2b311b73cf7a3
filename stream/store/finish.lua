-- Store results, announce them, count them and acknowledge their queue entries, all or nothing.
-- Returns the time in milliseconds, then an outcome for each job.
-- ARGV: model; then entry, slot, what to do (nothing, or any of d for done, s for sensitive and u for summons),
-- body ('' to keep what is stored), flags, their number, their forms (one a line), their words, the best's percentage.
local opening = redis.call('XLEN', prefix .. 'jobs')
local replies, counts, slowest = {whole(now)}, {}, 0
local function count(name, by) counts[name] = (counts[name] or 0) + by end

local function count_forms(community, forms)
  local met = prefix .. 'met:' .. whole(math.floor(now / 86400000)) .. ':' .. community
  local lately = prefix .. 'lately:' .. whole(math.floor(now / 60000))
  for form in string.gmatch(forms, '[^\n]+') do
    redis.call('ZINCRBY', met, '1', form)
    redis.call('HINCRBY', lately, community .. '\t' .. form, '1')
  end
  redis.call('EXPIRE', met, '2764800')
  redis.call('EXPIRE', lately, '3660')
end

local function store(r, how, body, flags, number, forms, words, percent)
  r.state, r.model, r.flags, r.attempts = 'd', ARGV[3], flags, ''
  if body ~= '' then r.body = body end
  if number > 0 then
    list(r, announce(r, 'flagged'), words, percent)
    if not has(r, 'o') then
      count('flagged:' .. r.community, 1)
      count('flags:' .. r.community, number)
      if forms ~= '' then count_forms(r.community, forms) end
      mark(r, 'o', true)
    end
  elseif has(r, 'f') then
    announce(r, 'cleared')
  end
  if string.find(how, 'u') then announce(r, 'summoned') end
  if not has(r, 'c') then count('comments:' .. r.community, 1) end
  mark(r, 'c', true)
  mark(r, 'f', number > 0)
  mark(r, 's', string.find(how, 's'))
  local latency = now - string.match(r.entry, '%d+')
  count('scored', 1)
  count('latency_ms', latency)
  slowest = math.max(slowest, latency)
end

for i = 4, #ARGV, 9 do
  local entry, how = ARGV[i], ARGV[i + 2]
  redis.call('XACK', prefix .. 'jobs', 'score', entry)
  local first = redis.call('XDEL', prefix .. 'jobs', entry) == 1
  local r, outcome = read(ARGV[i + 1]), 'superseded'
  if r and r.state == 'q' and r.entry == entry then
    if how == '' then
      outcome, r.state = 'dead', 'x'
    else
      outcome = 'stored'
      store(r, how, ARGV[i + 3], ARGV[i + 4], tonumber(ARGV[i + 5]), ARGV[i + 6], ARGV[i + 7], ARGV[i + 8])
    end
    save(r)
  elseif not r and first then
    outcome = 'expired'
    count('expired', 1)
  end
  replies[#replies + 1] = outcome
end

local minute = note_backlog(opening, opening)
for name, by in pairs(counts) do
  redis.call('HINCRBY', minute, name, whole(by))
  local community = string.match(name, '^comments:(.*)$')
  if community then
    redis.call('SADD', prefix .. 'known', community)
    redis.call('SADD', prefix .. 'read', community)
  end
end
slowest = math.max(slowest, tonumber(redis.call('HGET', minute, 'slowest_ms') or '0'))
redis.call('HSET', minute, 'slowest_ms', whole(slowest))
return replies
