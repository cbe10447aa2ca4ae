-- Written by `reftest`: a scene, and the pixels that it must give. It needs no other file.
local got = shot_of({
  version = 1,
  seed = 0,
  code = { "flat_world(16, 12, 9) rect(4, 5, 7, 8, SAND)" },
  options = { freeze = true, viewport = "16x12" },
})

local want = load_image([=[
data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAABAAAAAMCAMAAABcOc2zAAAAZlBMVEU2ejg+PEc+hTlPmztWjpRYpj
xZkJZflplmnJ1opKBqpaFtoqBtp6JxqaR0rKV8vUqOyFGTvcKZwcSfxcamyceszcmuvt6xwd+0xODCzOnG0OrUo1LesmDjumfowm
7uynb02ZD44J36NG6ZAAAAd0lEQVR42k1MSRLDIAxDIhx77YTp/z+IQ8IQltrkEo1sy5sYY/y+QYyBN6htrTVpWFsrH+WAUpckcC
ldstl6sfTZ998FgS0phTLa3chnv8p0615KgdAD3k1z8CrhGYAgktRg2/QlUM4j58NwKiVztt7vMfvsStV/C6NLKrFqBEEAAAAASU
VORK5CYII=
]=])

check_image("t_reference matches its pixels", got, want)
