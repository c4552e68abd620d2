-- Creates links with new destinations, with <key>: one a request, or <count> in a bulk call.
local sent, count, headers = 0, 1, { ["Content-Type"] = "application/json" }

function init(args)
  headers["Authorization"] = "Bearer " .. args[1]
  count = tonumber(args[2])
  if count > 1 then
    response = function(_, _, body) assert(not body:find('"problem"', 1, true), body) end
  end
end

local function link()
  sent = sent + 1
  return '{"long_url":"https://shop.example/catalogue/' .. sent .. '/item?utm_source=newsletter"}'
end

function request()
  if count == 1 then return wrk.format("POST", "/api/v1/links", headers, link()) end
  local links = {}
  for at = 1, count do links[at] = link() end
  return wrk.format("POST", "/api/v1/links/bulk", headers, '{"links":[' .. table.concat(links, ",") .. "]}")
end
