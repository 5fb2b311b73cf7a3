-- Count an attempt to score a comment alone. ARGV: slot, entry.
local r = read(ARGV[3])
if not r or r.entry ~= ARGV[4] then return 0 end
r.attempts = whole((tonumber(r.attempts) or 0) + 1)
insist()
save(r)
return tonumber(r.attempts)
