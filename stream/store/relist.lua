-- Add flagged comments that are already stored to the listing, unless they are in it.
-- ARGV: for each, in their events' order: slot, entry, cursor, words, percentage.
insist()
for i = 3, #ARGV, 5 do
  local r = read(ARGV[i])
  if r and r.state == 'd' and r.entry == ARGV[i + 1] and r.line == '' then
    list(r, ARGV[i + 2], ARGV[i + 3], ARGV[i + 4])
    save(r)
  end
end
