-- Count an attempt to score a comment alone. ARGV: prefix, retention, id, entry.
local key = ARGV[1] .. 'comment:' .. ARGV[3]
if redis.call('HGET', key, 'entry') ~= ARGV[4] then return 0 end
return redis.call('HINCRBY', key, 'attempts', '1')
