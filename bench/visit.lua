-- Follows the paths in <folder>/paths as the visitors in <folder>/visitors, from a place that <pass> picks.
-- <style> is "closing" for a connection for each request, or "unknown" if no path leads anywhere.
local paths, visitors, sent = {}, {}, 0

function init(args)
  local connection = args[3] == "closing" and "Connection: close\r\n" or ""
  for path in io.lines(args[1] .. "/paths") do
    paths[#paths + 1] = "GET /" .. path .. " HTTP/1.1\r\nHost: short.example\r\n" .. connection
  end
  for headers in io.lines(args[1] .. "/visitors") do
    visitors[#visitors + 1] = headers:gsub("\t", "\r\n") .. "\r\n\r\n"
  end
  sent = tonumber(args[2]) * 7654321
  if args[3] == "unknown" then
    response = function(status) assert(status == 404, status) end
  end
end

function request()
  sent = sent + 1
  return paths[sent % #paths + 1] .. visitors[sent % #visitors + 1]
end
