-- Give a dead comment another try, without prolonging its life. ARGV: community, id.
local r = find(ARGV[3], ARGV[4])
if r.state ~= 'x' then return 0 end
local opening = redis.call('XLEN', prefix .. 'jobs')
enqueue(r)
save(r)
note_backlog(opening, opening + 1)
return 1
