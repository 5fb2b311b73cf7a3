-- Queue comments and apply deletions. Returns an outcome, a community and an id for each.
-- ARGV: queue limit, keep both; then kind, community, id, version, digest, about, body, key, offset.
local limit, keep_both = tonumber(ARGV[3]), ARGV[4] == '1'
local opening = redis.call('XLEN', prefix .. 'jobs')
local backlog = opening

local function drop_letter(member)
  redis.call('DEL', prefix .. 'letter:' .. string.match(member, '^%S+'))
  redis.call('ZREM', prefix .. 'letters', member)
end

-- A letter whose community is not known may be anyone's, and so may a deletion.
local function drop_letters(community, id)
  for _, member in ipairs(redis.call('SMEMBERS', prefix .. 'naming:' .. id)) do
    local own = string.match(member, '^%S+ (.*)$')
    if own == community or own == '' or community == '' then
      drop_letter(member)
      redis.call('SREM', prefix .. 'naming:' .. id, member)
    end
  end
end

-- A post of the bot's may explain a comment that has no flags, or that has expired.
local function tell_bot(community, id, about)
  if redis.call('EXISTS', prefix .. 'bot:about:' .. string.match(about, '^"([^"]*)') .. ':' .. id) == 1 then
    local r = blank(id, community)
    r.about = about
    announce(r, 'changed')
  end
end

local delete

local function drop_copies(r, id, version)
  local strays = prefix .. 'twins:' .. r.community .. '\n' .. id
  for digest in string.gmatch(r.twins .. (redis.call('GETDEL', strays) or ''), '%S+') do
    delete(find(r.community, id .. '~' .. digest), id .. '~' .. digest, version, r.about)
  end
  r.twins = ''
  drop_letters(r.community, id)
end

function delete(r, id, version, about)
  local order = r.state and tonumber(version) - tonumber(r.version) or 1
  if order < 0 then return 'stale' end
  -- Even a deletion that comes again may follow an unreadable record that came again.
  drop_copies(r, id, version)
  if order == 0 and r.state == 'g' then return 'stale' end
  unlist(r)
  local gone = blank(r.slot, r.community)
  gone.state, gone.version, gone.about = 'g', version, r.state and r.about or about
  save(gone, remembered)
  if has(r, 'o') then announce(gone, 'deleted') else tell_bot(r.community, id, gone.about) end
  return 'deleted'
end

local function narrowed(found, wanted)
  local some = {}
  for _, r in ipairs(found) do some[#some + 1] = wanted(r) and r or nil end
  return #some > 0 and some or found
end

local function delete_unnamed(c)
  local platform = string.match(c.about, '^[^,]*')
  local found = narrowed(holders(c.id), function(r) return string.match(r.about, '^[^,]*') == platform end)
  found = narrowed(found, function(r) return r.community == 'default' end)
  if #found > 1 then return 'ambiguous', '' end
  if #found == 1 then return delete(found[1], c.id, c.version, c.about), found[1].community end
  drop_letters('', c.id)
  local known = redis.call('GET', prefix .. 'gone:' .. c.id)
  if known and tonumber(known) >= tonumber(c.version) then return 'stale', '' end
  redis.call('SET', prefix .. 'gone:' .. c.id, c.version, 'PX', remembered)
  tell_bot('', c.id, c.about)
  return 'deleted', ''
end

local function delete_keyed(c)
  local key = prefix .. 'keyed:' .. c.key
  local members = redis.call('ZRANGEBYSCORE', key, '-inf', c.offset)
  local named = false
  for _, member in ipairs(members) do
    local community, id = string.match(member, '^([^\n]*)\n(.*)$')
    if community == '' then drop_letter(id) else delete(find(community, id), id, c.version, c.about) end
    named = named or id == c.id
  end
  redis.call('ZREMRANGEBYSCORE', key, '-inf', c.offset)
  return named
end

local function submit(c, id)
  local r = find(c.community, id)
  if not r.state then
    -- A deletion that named no community, and found nothing, was meant for the first to come.
    local version = redis.call('GET', prefix .. 'gone:' .. id)
    if version then
      r.state, r.version, r.about = 'g', version, c.about
      save(r, remembered)
      redis.call('DEL', prefix .. 'gone:' .. id)
    end
  end
  local placeholder, version = c.kind == 'placeholder', c.version
  -- A removal is no edit, so it seldom has a version of its own.
  if placeholder and tonumber(version) == 0 and r.state and tonumber(r.version) < FINAL then version = r.version end
  local order = r.state and tonumber(version) - tonumber(r.version) or 1
  if order < 0 or (order == 0 and r.state == 'g') then return 'stale', id end
  if placeholder then drop_copies(r, id, version) end
  if r.digest == c.digest then
    r.version = version
    if order > 0 or placeholder then save(r) end
    if c.key ~= '' then file_under(c.key, c.offset, c.community, id) end
    return 'duplicate', id
  elseif order == 0 and tonumber(version) >= FINAL then
    return 'stale', id
  elseif keep_both and order == 0 and not placeholder and not has(r, 'p') then
    local outcome, twin = submit(c, id .. '~' .. c.digest)
    if outcome ~= 'queued' then return outcome, twin end
    r.twins = r.twins .. ' ' .. c.digest
    save(r)
    return 'renamed', twin
  elseif backlog >= limit and not (placeholder and r.state) then
    return 'full', id
  end
  backlog = backlog + 1
  if (r.state or tonumber(version) > 0) and not has(r, 'f') then tell_bot(c.community, id, c.about) end
  enqueue(r)
  unlist(r)
  mark(r, 'p', placeholder)
  r.version, r.digest, r.about, r.flags, r.body = version, c.digest, c.about, '', c.body
  save(r, ARGV[2])
  if c.key ~= '' then file_under(c.key, c.offset, c.community, id) end
  return 'queued', id
end

local replies = {}
for i = 5, #ARGV, 9 do
  local c = {kind = ARGV[i], community = ARGV[i + 1], id = ARGV[i + 2], version = ARGV[i + 3], digest = ARGV[i + 4],
    about = ARGV[i + 5], body = ARGV[i + 6], key = ARGV[i + 7], offset = ARGV[i + 8]}
  local outcome, community, id = 'deleted', c.community, c.id
  if c.kind ~= 'comment' then insist() end
  if c.kind ~= 'deletion' then
    outcome, id = submit(c, id)
  elseif (c.key == '' or not delete_keyed(c)) and id ~= '' then
    if community == '' then
      outcome, community = delete_unnamed(c)
    else
      outcome = delete(find(community, id), id, c.version, c.about)
    end
  end
  replies[#replies + 1] = {outcome, community, id}
end
if backlog > opening then
  note_backlog(opening, backlog)
  redis.call('PEXPIRE', prefix .. 'received', ARGV[2])
end
return replies
