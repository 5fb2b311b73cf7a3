-- Keep a dead letter, unless its comment is already deleted for good.
-- ARGV: its key, community, time, JSON, source's key, offset; then each id that it may have.
local community, member = ARGV[4], ARGV[3] .. ' ' .. ARGV[4]
for i = 9, #ARGV do
  local found = community == '' and holders(ARGV[i]) or {find(community, ARGV[i])}
  local version = #found == 1 and found[1].state and found[1].version or redis.call('GET', prefix .. 'gone:' .. ARGV[i])
  if tonumber(version or '0') >= FINAL then return 0 end
end
if not redis.call('SET', prefix .. 'letter:' .. ARGV[3], ARGV[6], 'PX', ARGV[2], 'NX') then return 0 end
redis.call('ZADD', prefix .. 'letters', ARGV[5], member)
redis.call('ZREMRANGEBYSCORE', prefix .. 'letters', '-inf', whole(oldest / 1000 - 1))
for i = 9, #ARGV do
  redis.call('SADD', prefix .. 'naming:' .. ARGV[i], member)
  redis.call('PEXPIRE', prefix .. 'naming:' .. ARGV[i], ARGV[2])
end
if ARGV[7] ~= '' then file_under(ARGV[7], ARGV[8], '', member) end
return 1
