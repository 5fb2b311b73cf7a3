-- Queue comments and apply deletions. Returns an outcome and an id for each.
-- ARGV: prefix, retention, queue limit, keep both; then id, version, digest, about, comment ('' for a deletion).
local prefix, retention, limit, keep_both = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4] == '1'
local time = redis.call('TIME')
local now = tonumber(time[1]) * 1000 + math.floor(tonumber(time[2]) / 1000)
local oldest = string.format('%.0f', math.max(0, now - retention))
local backlog = redis.call('XLEN', prefix .. 'queue')
local week = 604800000

local function delete_letters(id)
  for _, letter in ipairs(redis.call('SMEMBERS', prefix .. 'letters:' .. id)) do
    redis.call('DEL', prefix .. 'letter:' .. letter)
    redis.call('ZREM', prefix .. 'dead', letter)
  end
  redis.call('DEL', prefix .. 'letters:' .. id)
end

local function delete(id, version)
  local key = prefix .. 'comment:' .. id
  local old = redis.call('HMGET', key, 'flagged', 'about', 'cached', 'twins')
  for hash in string.gmatch(old[3] or '', '%S+') do redis.call('DEL', prefix .. 'sentence:' .. hash) end
  for digest in string.gmatch(old[4] or '', '%S+') do delete(id .. '~' .. digest, version) end
  delete_letters(id)
  redis.call('DEL', key)
  redis.call('ZREM', prefix .. 'results', id)
  redis.call('HSET', key, 'state', 'deleted', 'version', version)
  redis.call('PEXPIRE', key, string.format('%.0f', math.max(retention, week)))
  if old[1] then
    redis.call('XADD', prefix .. 'flags', 'MINID', '~', oldest, '*', 'kind', 'deleted', 'id', id, 'about', old[2])
  end
end

local function submit(id, version, digest, about, comment)
  local key = prefix .. 'comment:' .. id
  local old = redis.call('HMGET', key, 'state', 'version', 'digest', 'twins')
  local newer = not old[1] or tonumber(version) > tonumber(old[2])
  if old[1] and not newer and (old[1] == 'deleted' or tonumber(version) < tonumber(old[2])) then
    -- A deletion that is delivered again may follow an unreadable record that was delivered again.
    if comment == '' and old[1] == 'deleted' then delete_letters(id) end
    return 'stale', id
  elseif comment == '' then
    delete(id, version)
    return 'deleted', id
  elseif old[3] == digest then
    if newer then redis.call('HSET', key, 'version', version) end
    return 'duplicate', id
  elseif keep_both and not newer then
    local outcome, twin = submit(id .. '~' .. digest, version, digest, about, comment)
    if outcome ~= 'queued' then return outcome, twin end
    redis.call('HSET', key, 'twins', (old[4] or '') .. ' ' .. digest)
    return 'renamed', twin
  elseif backlog >= limit then
    return 'full', id
  end
  backlog = backlog + 1
  local entry = redis.call('XADD', prefix .. 'queue', '*', 'id', id)
  redis.call('HSET', key, 'state', 'queued', 'version', version, 'digest', digest, 'about', about,
    'comment', comment, 'entry', entry, 'flags', '[]', 'attempts', '0')
  redis.call('PEXPIRE', key, ARGV[2])
  return 'queued', id
end

local replies = {}
for i = 5, #ARGV, 5 do
  local outcome, id = submit(ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3], ARGV[i + 4])
  replies[#replies + 1] = outcome
  replies[#replies + 1] = id
end

local minute = prefix .. 'minute:' .. string.format('%.0f', math.floor(now / 60000))
if backlog > tonumber(redis.call('HGET', minute, 'backlog') or '0') then
  redis.call('HSET', minute, 'backlog', string.format('%.0f', backlog))
  redis.call('EXPIRE', minute, '691200')
end
return replies
