--- Holds the world to four goldens: both looks, from afar and close up.
---@param name string
---@param detail { x: number, y: number } the centre of the close-ups
return function(name, detail)
  for _, look in ipairs { "pixel", "smooth" } do
    local options = { freeze = true, viewport = "384x288", look = look, zoom = 2 }
    golden(("%s-%s-2"):format(name, look), shot(options))
    options.zoom, options.camera = 12, detail
    golden(("%s-%s-12"):format(name, look), shot(options))
  end
end
