-- Drives `shadelab lsp` through Neovim's own client, set up as docs/editors.md says.
-- Run it on Linux from the repository's root, with shadelab on the PATH:
-- nvim --clean -l editors/neovim/test.lua

local PATIENCE = 60000

local SHADER = [[
Shader "Lit" {
    Properties { _Tint ("色 😀", Color) = (1, 1, 1, 1) }
    SubShader { Pass {
        CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #pragma multi_compile _ RARE
        #include "UnityCG.cginc"
        struct Varyings { float4 pos : SV_POSITION; float3 normal : NORMAL; };
        float4 _Tint;
        #include "shade.cginc"
        Varyings vert(appdata_base v) {
            Varyings o = { UnityObjectToClipPos(v.vertex), UnityObjectToWorldNormal(v.normal) };
            return o;
        }
        float4 frag(Varyings i) : SV_Target {
            /* 😀色 */ float4 color = shade(i, 0.5);
            return color;
        }
        ENDCG
    } }
}]]
local INCLUDE = [[
// Half Lambert.
float4 shade(Varyings i, float wrap) {
    return _Tint * saturate(i.normal.y + wrap);
}]]

local folder = vim.fn.tempname() .. "/a project"
vim.fn.mkdir(folder .. "/ProjectSettings", "p")
vim.env.XDG_CACHE_HOME = vim.fn.tempname()
vim.o.swapfile = false
vim.cmd("filetype on")
assert(loadstring(table.concat(vim.fn.readfile("docs/editors.md"), "\n"):match("```lua\n(.-)```")))()

local status
vim.lsp.config("shadelab", {
  on_exit = function(code)
    status = code
  end,
})

local function write(name, text)
  local file = assert(io.open(folder .. "/" .. name, "wb"))
  file:write(text)
  file:close()
end

local function equal(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect(found) .. " is not " .. vim.inspect(expected))
end

local function client()
  return vim.lsp.get_clients({ bufnr = 0 })[1]
end

local function open(name)
  vim.cmd("hide edit " .. vim.fn.fnameescape(name:sub(1, 1) == "/" and name or folder .. "/" .. name))
  assert(vim.wait(PATIENCE, client), "the server did not attach")
end

-- The row and the byte columns of the first place with this text, from 0.
local function find(text)
  for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
    local first, last = line:find(text, 1, true)
    if first then
      return row - 1, first - 1, last
    end
  end
  error("there is no " .. text)
end

local function replace(old, new)
  local row, first, last = find(old)
  vim.api.nvim_buf_set_text(0, row, first, row, last, vim.split(new, "\n"))
end

-- Asks at the end of some text.
local function ask(method, text)
  local row, _, last = find(text)
  vim.o.virtualedit = "onemore"
  vim.api.nvim_win_set_cursor(0, { row + 1, last })
  local params = vim.lsp.util.make_position_params(0, client().offset_encoding)
  params.context = method == "references" and { includeDeclaration = true } or nil
  local response = assert(client():request_sync("textDocument/" .. method, params, PATIENCE))
  assert(not response.err, vim.inspect(response.err))
  return response.result
end

-- Waits until these are the texts that are underlined.
local function underlines(expected)
  local found
  vim.wait(PATIENCE, function()
    found = vim.tbl_map(function(own)
      return vim.api.nvim_buf_get_text(0, own.lnum, own.col, own.end_lnum, own.end_col, {})[1]
    end, vim.diagnostic.get(0))
    return vim.deep_equal(found, expected)
  end, 5)
  equal(found, expected)
end

local function field(list, name)
  return vim.tbl_map(function(item)
    return item[name]
  end, list)
end

local function test(name, body)
  body()
  print("ok: " .. name .. "\n")
end

write("lit.shader", "\239\187\191" .. SHADER:gsub("\n", "\r\n"))
write("shade.cginc", INCLUDE)

test("an include is checked from a shader that is not open", function()
  open("shade.cginc")
  replace("i.normal.y", "i.normal.w")
  underlines({ "w" })
  equal(field(ask("completion", "saturate(i.").items, "label"), { "pos", "normal" })
end)

test("a shader shows the error of an include that is not saved", function()
  open("lit.shader")
  equal({ vim.bo.bomb, vim.bo.fileformat }, { true, "dos" })
  underlines({ '"shade.cginc"' })
  open("shade.cginc")
  replace("i.normal.w", "i.normal.y")
  open("lit.shader")
  underlines({})
end)

test("an error is underlined in its place after wide characters", function()
  replace("shade(i, 0.5)", "shade(i, warp)")
  underlines({ "warp" })
  equal(vim.diagnostic.get(0)[1].code, "undeclared-identifier")
  replace("warp", "0.5")
  underlines({})
end)

test("an error in a rare variant is found, wherever the edit is", function()
  replace("return color;", "#if RARE\nwrong;\n#endif\nreturn color;")
  underlines({ "wrong" })
  assert(vim.diagnostic.get(0)[1].message:find("in the variant with RARE"))
  replace("wrong;", "")
  underlines({})
end)

test("a half-typed line is completed and its call explained", function()
  replace("return color;", "color.rgb = lerp(color.rgb, i.normal.\nreturn color;")
  assert(vim.list_contains(field(ask("completion", "i.normal.").items, "label"), "xyz"))
  assert(vim.list_contains(field(ask("completion", "lerp(").items, "label"), "_WorldSpaceCameraPos"))
  local help = ask("signatureHelp", "i.normal.")
  local signature = help.signatures[help.activeSignature + 1]
  local range = signature.parameters[help.activeParameter + 1].label
  equal(signature.label:sub(range[1] + 1, range[2]), "T b")
  replace("color.rgb = lerp(color.rgb, i.normal.", "")
  assert(vim.list_contains(field(ask("completion", "Pass {").items, "label"), "ZWrite"))
end)

test("hover shows a declaration and its comment", function()
  equal(ask("hover", "color = sh").contents.value, "```hlsl\nfloat4 shade(Varyings i, float wrap)\n```\nHalf Lambert.")
end)

test("references and symbols cross files and languages", function()
  local places = vim.lsp.util.locations_to_items(ask("references", "float4 _Ti"), client().offset_encoding)
  equal(vim.tbl_map(vim.fs.basename, field(places, "filename")), { "lit.shader", "lit.shader", "shade.cginc" })
  for _, place in ipairs(places) do
    equal(place.text:sub(place.col, place.end_col - 1), "_Tint")
  end
  local pass = ask("documentSymbol", "Shader")[1].children[2].children[1]
  equal(field(pass.children, "name"), { "Varyings", "_Tint", "vert", "frag" })
end)

test("a definition opens the built-in library, and leads on from there", function()
  local function follow(text)
    vim.lsp.util.show_document(ask("definition", text), client().offset_encoding, { focus = true })
    assert(vim.wait(PATIENCE, client), "the server did not attach")
    return vim.fn.expand("<cword>")
  end
  equal(follow("UnityObjectToWorldNor"), "UnityObjectToWorldNormal")
  equal(vim.fn.getfperm(vim.fn.expand("%")):find("w"), nil)
  equal(follow("(float3x3)unity_WorldTo"), "unity_WorldToObject")
  equal(vim.fn.expand("%:t"), "UnityShaderVariables.cginc")
  open("lit.shader")
end)

test("shadelab.toml applies, and a broken one is reported", function()
  write("shadelab.toml", 'define = ["WRAP=0.5"]')
  replace("shade(i, 0.5)", "shade(i, WRAP + other)")
  underlines({ "other" })
  write("shadelab.toml", "define = ")
  replace("WRAP + other", "0.5")
  assert(vim.wait(PATIENCE, function()
    return vim.inspect(field(vim.diagnostic.get(0), "message")):find("cannot read `[^`]*shadelab.toml`") ~= nil
  end))
  os.remove(folder .. "/shadelab.toml")
  replace("0.5", "0.25")
  underlines({})
end)

test("memory does not grow with edits", function()
  local function kilobytes()
    local sum = 0
    for _, child in ipairs(vim.api.nvim_get_proc_children(vim.fn.getpid())) do
      sum = sum + tonumber(table.concat(vim.fn.readfile("/proc/" .. child .. "/status")):match("VmRSS:%s*(%d+)"))
    end
    return sum
  end
  -- If each edit kept just this file's text, that would be 100 MB.
  replace("return color;", "missing0;\nreturn color; //" .. ("-"):rep(100000))
  local before
  for edit = 1, 1100 do
    replace("missing" .. edit - 1, "missing" .. edit)
    ask("hover", "color = sh")
    before = edit == 100 and kilobytes() or before
  end
  underlines({ "missing1100" })
  assert(kilobytes() - before < 20000, ("it grew from %d to %d kB"):format(before, kilobytes()))
end)

test("the server ends when it is asked to", function()
  client():stop()
  vim.wait(PATIENCE, function()
    return status ~= nil
  end)
  equal(status, 0)
end)
