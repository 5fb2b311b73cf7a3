-- Run commands, all or none, even at maxmemory. Returns false if the guard no longer holds, and else their replies.
-- ARGV: a key to guard ('' for none) and the value that it must have; then each command's length and words.
if ARGV[3] ~= '' and (redis.call('GET', ARGV[3]) or '') ~= ARGV[4] then return false end
insist()
local at, replies = 5, {}
while at <= #ARGV do
  local length = tonumber(ARGV[at])
  local reply = redis.call(unpack(ARGV, at + 1, at + length))
  replies[#replies + 1] = type(reply) == 'number' and reply or 0
  at = at + length + 1
end
return replies
