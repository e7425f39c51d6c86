.macro double register
  v_mov_b32 v9, \register
  v_add_nc_u32 \register, \register, v9
.endm

.macro quadruple register
  double \register ; once
  double \register ; again
.endm

.macro unused
  s_nop 7
.endm
