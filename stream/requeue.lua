-- Give a dead comment another try, without prolonging its life. ARGV: prefix, retention, id.
local key = ARGV[1] .. 'comment:' .. ARGV[3]
if redis.call('HGET', key, 'state') ~= 'dead' then return 0 end
local entry = redis.call('XADD', ARGV[1] .. 'queue', '*', 'id', ARGV[3])
redis.call('HSET', key, 'state', 'queued', 'entry', entry, 'attempts', '0')
return 1
