// The least that a kernel can do and still prove that it ran.
RB_KERNEL(mark, rb_u32* marks, rb_u32 value) { marks[rb_item()] = value; }
