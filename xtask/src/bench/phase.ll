; Function Attrs: convergent mustprogress nounwind
define dso_local noundef i32 @phase(ptr noundef readonly captures(none) %in, ptr noundef %out, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %0 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = tail call noundef i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %cmp = icmp slt i32 %0, %n
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %entry, %if.end
  %i = phi i32 [ %0, %entry ], [ %add7, %if.end ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %if.end ]
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds float, ptr %in, i64 %idxprom
  %2 = load float, ptr %arrayidx, align 4, !tbaa !0
  %mul = fmul contract float %2, 2.500000e-01
  %conv = fptosi float %mul to i32
  %and = and i32 %conv, 7
  %cmp3 = icmp eq i32 %and, 0
  br i1 %cmp3, label %if.then, label %if.end

if.then:                                          ; preds = %for.body
  %arrayidx4 = getelementptr inbounds nuw float, ptr %out, i64 %idxprom
  store float %mul, ptr %arrayidx4, align 4, !tbaa !0
  %shl = shl nuw nsw i32 %sum, 1
  br label %if.end

if.end:                                           ; preds = %if.then, %for.body
  %part = phi i32 [ %shl, %if.then ], [ %conv, %for.body ]
  %xor = xor i32 %part, %i
  %sum.next = add nsw i32 %xor, %sum
  %add7 = add nsw i32 %i, %1
  %cmp8 = icmp slt i32 %add7, %n
  br i1 %cmp8, label %for.body, label %for.end

for.end:                                          ; preds = %if.end, %entry
  %total = phi i32 [ 0, %entry ], [ %sum.next, %if.end ]
  %3 = tail call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %total, i32 16, i32 31)
  %add9 = add nsw i32 %3, %total
  %cmp10 = icmp ugt i32 %add9, 255
  %cond = select i1 %cmp10, i32 255, i32 %add9
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret i32 %cond
}
